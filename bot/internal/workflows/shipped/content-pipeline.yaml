description: Draft a piece, edit it, and translate it
description_in: {zh: 起草、编辑，再翻译}
steps:
  - role: writer
    instruction: >-
      Write the piece that was asked for, at the length and for the readers that
      the request names. Give the piece alone, with no remarks about it.
  - role: editor
    instruction: >-
      Improve the draft's structure and wording, and keep its facts and its
      voice. Give the whole edited piece, not a list of suggestions.
  - role: translator
    instruction: >-
      Translate the edited piece into the language that the request names. If it
      names none, translate English into Simplified Chinese, and anything else
      into English. Keep the formatting.
