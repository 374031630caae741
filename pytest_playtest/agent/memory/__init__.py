"""What has happened in this playthrough. It is rewound when the session is restored."""
