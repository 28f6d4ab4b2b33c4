late:
  title: Do you still want this?
  text: Convene was offline when you wrote, more than an hour ago, so it has not acted on your message.
  button: Go ahead
  taken_up: Taken up
refusal:
  missed_gone: That message has been deleted, so there is nothing to act on.
  missed_not_theirs: Only the person who wrote that message can have it acted on.
