description: Debate whether to build or buy, and plan whichever wins
steps:
  - id: facts
    role: researcher
    instruction: List what we need, what is on the market, and what each way costs.
  - id: choice
    instruction: Should we build this ourselves, or buy it?
    debate: {options: [Build, Buy], rounds: 2}
    on_error: retry
  - id: design
    role: architect
    when: choice.decision == "Build"
    instruction: Sketch the design, and answer the best argument for buying.
  - id: shortlist
    role: analyst
    needs: [choice]
    when: choice.decision == "Buy"
    instruction: Shortlist three vendors, and answer the best argument for building.
  - id: split
    role: pm
    needs: [choice]
    when: choice.decision == ""
    instruction: The speakers did not agree. Say which facts would settle it.
