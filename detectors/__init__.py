"""Pure judgement: no network, no clock, no Faust."""
