refusal:
  text_too_long: 文本超过了 {{.Name}} KiB 的上限，未做任何处理。请缩短，或作为文件附上。
  too_many_runs: 你同时进行的运行已达到 {{.Name}} 个的上限，因此没有启动新的。请等其中一个结束，或停止一个。
