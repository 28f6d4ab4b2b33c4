delayed: Convene cannot save your message just now. It will keep trying, so there is no need to send it again.
