"""What an editor asks for, as plain records with code-point columns. Knows nothing of the protocol."""
