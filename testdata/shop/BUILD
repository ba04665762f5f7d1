exports_files(["shop.cc"])
