package algorithms

// Clocks keep the idealised time of nodes that wait only for the partner of an
// exchange. A Method that embeds them is Clocked.
type Clocks struct {
	nodes     []nodeClock
	tau       float64
	exchanges float64
}

type nodeClock struct{ time, work, exchanges float64 }

// NewClocks returns clocks at 0, on which an exchange takes tau.
func NewClocks(nodes int, tau float64) *Clocks {
	return &Clocks{nodes: make([]nodeClock, nodes), tau: tau}
}

// Work lets a node go through so many rows.
func (c *Clocks) Work(node int, rows float64) {
	c.nodes[node].time += rows
	c.nodes[node].work += rows
}

// Exchange lets two nodes wait for each other and then talk.
func (c *Clocks) Exchange(one, other int) {
	a, b := &c.nodes[one], &c.nodes[other]
	a.time = max(a.time, b.time) + c.tau
	b.time = a.time
	a.exchanges++
	b.exchanges++
	c.exchanges++
}

// Clock implements Clocked.
func (c *Clocks) Clock() (latest float64) {
	for _, node := range c.nodes {
		latest = max(latest, node.time)
	}
	return latest
}

// Busiest returns the most rows and the most exchanges of any node, and the
// messages of the whole network, at one each way in an exchange.
func (c *Clocks) Busiest() (rows, exchanges, messages float64) {
	for _, node := range c.nodes {
		rows, exchanges = max(rows, node.work), max(exchanges, node.exchanges)
	}
	return rows, exchanges, 2 * c.exchanges
}
