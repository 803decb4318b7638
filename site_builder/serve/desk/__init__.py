"""The desk is a second front to the commands. `door` admits a request, `actions` write, and `views` show."""
