"""Following a lesson, and building one."""
