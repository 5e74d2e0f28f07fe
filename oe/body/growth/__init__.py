"""The steps by which `grow` finishes a body: its mass, fat, legs, webs, lifting surfaces and plants."""
