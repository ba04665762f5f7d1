# Everything that may see the project's private libraries.
package_group(
    name = "internal",
    packages = ["//..."],
)
