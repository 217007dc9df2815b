"""Links to Java. Only `links.presence` and `features.providers` are imported for a project without any."""
