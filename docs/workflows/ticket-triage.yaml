description: Sort a customer's ticket, and draft the reply that its kind needs
steps:
  - id: triage
    role: analyst
    instruction: Say what the customer wants, and how badly they are affected.
    fields:
      kind: {choices: [bug, question, feature]}
      severity: {type: number, description: From 1 for a nuisance to 5 for an outage}
    on_error: retry
  - id: diagnose
    role: developer
    when: triage.kind == "bug"
    instruction: Give the likely causes, a workaround, and what to ask the customer.
  - id: explain
    role: researcher
    needs: [triage]
    when: triage.kind == "question"
    instruction: Answer the question, and mark what a colleague must confirm.
  - id: escalate
    role: pm
    needs: [triage]
    when: triage.kind == "bug" && triage.severity >= 4
    instruction: Write three lines for the engineer on call. The severity is {{triage.severity}}.
  - id: reply
    role: writer
    needs: [triage, diagnose, explain]
    instruction: Write the reply to the customer. Promise no dates.
  - pause: true
