description: Release notes that pass review, signed off by two people
inputs:
  version: {description: The version being released}
  audience: {choices: [customers, developers], default: customers}
steps:
  - id: draft
    role: writer
    instruction: >-
      Write release notes for {{inputs.audience}} from the changes in the
      request. Lead with what they must do before upgrading to {{inputs.version}}.
  - id: review
    role: editor
    instruction: Check that the notes cover every change and claim nothing more.
    fields:
      passed: {type: boolean, description: Whether they can go out as they are}
    loop: {back_to: draft, until: review.passed, max: 3}
  - id: sign_off
    needs: [draft, review]
    instruction: These notes go out once two of you approve.
    approval:
      approvers: [slack:U0PRODUCT, slack:U0SUPPORT, slack:U0LEGAL]
      quorum: 2
      back_to: draft
  - id: translate
    role: translator
    instruction: "Translate these notes alone into Simplified Chinese: {{draft.output}}"
    on_error: retry, skip
