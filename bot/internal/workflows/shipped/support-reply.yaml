description: Work out the answer to a customer's question, then make it a friendly reply
description_in: {zh: 先找出客户问题的答案，再写成友好的回复}
steps:
  - role: developer
    knowledge: true
    instruction: >-
      Work out the technical answer to the customer's question, with steps or an
      example. Use only what you were given or can look up, and mark anything
      about the product that a colleague must confirm.
  - role: editor
    instruction: >-
      Turn the answer into a reply that can be sent to the customer: warm, short,
      and with the solution first. Add no promise or fact. Put anything that
      still needs confirming in a note after the reply.
