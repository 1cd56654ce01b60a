# Scenarios that are known to fail, each with its reason. A failure that is not listed fails the run.
client: []
