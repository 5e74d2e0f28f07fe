"""What every package uses: entities and their tables, the schedule, the kernel compiler, files and errors."""
