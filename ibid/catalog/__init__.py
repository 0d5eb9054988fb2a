"""What PostgreSQL holds, as typed rows. Each module has its queries in the .sql file of its name."""
