- id: pushdown-lint
  name: pushdown lint
  description: Finds wrong rows and wasted reads in ClickHouse views and queries
  entry: pushdown lint
  language: python
  files: '(\.sql|\.json|pushdown\.toml)$'
  pass_filenames: false  # a change of one view bears on all that read it
