package experiment

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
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
	if string(data) == "null" {
		*n = Missing()
		return nil
	}
	value, err := strconv.ParseFloat(string(data), 64)
	*n = Number(value)
	return err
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

// UnmarshalJSON implements json.Unmarshaler, and keeps the order of the keys.
func (p *Parameters) UnmarshalJSON(data []byte) error {
	*p = nil
	decoder := json.NewDecoder(bytes.NewReader(data))
	if token, err := decoder.Token(); err != nil || token == nil {
		return err
	} else if token != json.Delim('{') {
		return fmt.Errorf("the parameters are %s, not an object", data)
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		var value Number
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		*p = append(*p, Parameter{fmt.Sprint(name), float64(value)})
	}
	return nil
}
