package experiment

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/gossipcalc/gossipcalc/internal/jsonwalk"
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
	if size := math.Abs(float64(n)); size == 0 || 1e-6 <= size && size < 1e21 { // as package json would, but sooner
		return strconv.AppendFloat(make([]byte, 0, 24), float64(n), 'f', -1, 64), nil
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
	object := jsonwalk.New(data)
	if string(data) == "null" {
		return nil
	} else if !object.Enter('{') {
		return fmt.Errorf("the parameters are %s, not an object", data)
	}
	for object.More() {
		name, value := object.Text(), Missing()
		if err := value.UnmarshalJSON(object.Literal()); err != nil {
			return fmt.Errorf("the parameter %s: %w", name, err)
		}
		*p = append(*p, Parameter{name, float64(value)})
	}
	return nil
}
