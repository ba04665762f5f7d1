exports_files(["report.schema.json"])
