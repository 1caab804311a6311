package experiment

import (
	"encoding/json"
	"math"
)

// A Number is a float that is NaN where there is no value. JSON has null for that and for infinities.
type Number float64

// Missing returns the Number that stands for no value.
func Missing() Number { return Number(math.NaN()) }

// Finite reports whether there is a value, and it is not infinite.
func (n Number) Finite() bool { return math.Abs(float64(n)) <= math.MaxFloat64 }

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Finite() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(data []byte) error {
	*n = Missing() // null leaves it so
	return json.Unmarshal(data, (*float64)(n))
}

// A Parameter is a named constant of a method, such as its step size.
type Parameter struct {
	Name  string
	Value float64
}

// Parameters are a JSON object whose keys keep their order.
type Parameters []Parameter

// MarshalJSON implements json.Marshaler.
func (p Parameters) MarshalJSON() ([]byte, error) {
	object := []byte{'{'}
	for k, parameter := range p {
		name, _ := json.Marshal(parameter.Name)
		value, _ := Number(parameter.Value).MarshalJSON()
		if k > 0 {
			object = append(object, ',')
		}
		object = append(append(append(object, name...), ':'), value...)
	}
	return append(object, '}'), nil
}
