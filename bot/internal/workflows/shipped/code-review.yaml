description: Write or examine code, then review its style and documentation
description_in: {zh: 编写或检查代码，再审阅风格与文档}
steps:
  - role: developer
    instruction: >-
      If the request asks for code, write it whole, with comments where the
      reason is not plain. If it holds code, list that code's defects, worst
      first, and give a corrected version.
  - role: editor
    instruction: >-
      Review the code for naming, consistent style, and comments that agree with
      what it does. List what you changed, then give the final code whole, with
      a short note on how to use it. Do not change its behaviour.
