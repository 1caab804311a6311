package experiment

func optimizationMethods() []Method { return nil }
