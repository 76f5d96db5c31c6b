"""Outside services: generators and translators reached over HTTP."""
