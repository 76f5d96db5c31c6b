"""A whole workspace as one file, and that file's work added to a workspace."""

# A project that was unpacked and checked. From the moment that it has this name, all of it goes in.
RESTORING = ".restoring"
