"""Planning for many agents at once: LaCAM over PIBT for a first plan, LNS and a joint search for more."""
