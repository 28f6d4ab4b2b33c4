refusal:
  only_operator: Only the operator's token can do that.
  bad_erasure: Name one room or one person, by platform and id, such as `slack:C123` or `discord:456`.
  not_parked: No message {{.Code}} is parked.
