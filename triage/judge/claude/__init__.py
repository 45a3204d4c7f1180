"""Claude as the judge: the prompts, the requests, the providers and their prices."""
