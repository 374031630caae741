"""What has happened in this playthrough. It goes back when the session does."""
