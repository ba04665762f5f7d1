exports_files(["meter.cc"])
