"""Your settings for marking. Any of nbgrader's own may be added. A mistake stops every command."""

c = get_config()  # noqa: F821 (it is provided when the file is read)

# Students are allowed one minute a cell. Twice that leaves room for a slower marking machine.
c.Execute.timeout = 120
c.Confinement.gigabytes = 4
c.Confinement.enabled = True  # with False, students' code has all your permissions
