refusal:
  text_too_long: That is over the limit of {{.Name}} KiB of text, so nothing was done. Shorten it, or attach it as a file.
  too_many_runs: You have reached the limit of {{.Name}} runs working at once, so nothing was started. Wait for one to finish, or stop one.
