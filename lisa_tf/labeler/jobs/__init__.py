"""Labels a large corpus in shards, on one machine or on a cluster, and resumes after a crash.

`plan` divides the input into shards. A `runner` hands each missing one to `task`, which reads,
labels and writes it. `folder` keeps the output, and `job` ties them together.
"""
