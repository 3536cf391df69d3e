"""One page about a corpus or a table. Sinks gather what it shows, and ``page`` renders it."""
