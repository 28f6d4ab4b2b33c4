description: Three reviews of a design at once, and a recommendation to approve
steps:
  - id: summary
    role: analyst
    instruction: Restate the design as its goals, its parts and its open questions.
  - id: architecture
    role: architect
    instruction: Review how the design fails, scales and can be changed later.
    fields:
      blockers: {type: list, description: What must change before work starts}
    on_error: retry, rollback summary
  - id: testing
    role: tester
    needs: [summary]
    instruction: List what would be hard to test, and the cases that matter most.
    on_error: retry, skip
  - id: effort
    role: developer
    needs: [summary]
    instruction: Break the work down, and estimate it.
    fields:
      weeks: {type: number, description: Person-weeks in all}
  - id: recommendation
    role: pm
    needs: [architecture, testing, effort]
    instruction: >-
      Recommend whether to build it, in half a page. It would take
      {{effort.weeks}} person-weeks. Answer each of these: {{architecture.blockers}}
  - id: decision
    when: len(architecture.blockers) > 0 || effort.weeks > 4
    approval: {}
