delayed: Convene 暂时无法保存你的消息，会继续重试，不必重发。
