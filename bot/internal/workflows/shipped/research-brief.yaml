description: Survey a subject, and put the brief into another language
description_in: {zh: 调研一个主题，并把简报译成另一种语言}
steps:
  - role: researcher
    instruction: >-
      Search first, if you have the tools. Write a brief of one page: the answer
      first, then the main options or findings compared, then what is uncertain.
      Say which claims rest on a source and which on memory.
  - role: translator
    instruction: >-
      Translate the brief into the language that the request names. If it names
      none, translate English into Simplified Chinese, and anything else into
      English. Leave names, figures and links as they are.
