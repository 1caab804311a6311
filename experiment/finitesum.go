package experiment

func finiteSumMethods() []Method { return nil }
