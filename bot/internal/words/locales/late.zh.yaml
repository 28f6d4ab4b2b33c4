late:
  title: 还需要处理吗？
  text: 你发消息时 Convene 不在线，现在已过去一个多小时，所以还没有处理。
  button: 继续处理
  taken_up: 已处理
refusal:
  missed_gone: 那条消息已被删除，没有可处理的内容。
  missed_not_theirs: 只有发那条消息的人才能让 Convene 处理它。
