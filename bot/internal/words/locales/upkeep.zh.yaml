refusal:
  only_operator: 只有运维者的令牌才能执行此操作。
  bad_erasure: 请用平台和 ID 指定一个房间或一个人，例如 `slack:C123` 或 `discord:456`。
  not_parked: 没有编号为 {{.Code}} 的搁置消息。
