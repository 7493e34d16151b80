package cdcl

const (
	activityDecay = 0.95
	maxActivity   = 1e100
	// In a restricted query, only variables whose activity is at least this fraction of the increment enter the heap.
	minActivityFraction = 0.25
)

// order is a binary heap of variables by VSIDS activity.
type order struct {
	activity  []float64
	position  []int32 // in heap, or -1
	heap      []int32
	increment float64
}

func (o *order) grow() {
	o.activity = append(o.activity, 0)
	o.position = append(o.position, -1)
}

// threshold is the activity from which an unassigned variable belongs in the heap.
func (o *order) threshold(restricted bool) float64 {
	if restricted {
		return o.increment * minActivityFraction
	}
	return 0
}

func (o *order) decay() { o.increment *= 1 / activityDecay }

func (o *order) bump(v int32) {
	o.activity[v] += o.increment
	if o.activity[v] > maxActivity {
		for i := range o.activity {
			o.activity[i] /= maxActivity
		}
		o.increment /= maxActivity
	}
	if index := o.position[v]; index >= 0 {
		o.siftUp(v, index)
	}
}

func (o *order) push(v int32) {
	if o.position[v] < 0 {
		o.heap = append(o.heap, v)
		o.siftUp(v, int32(len(o.heap)-1))
	}
}

func (o *order) siftUp(v, index int32) {
	for activity := o.activity[v]; index > 0; {
		parent := o.heap[(index-1)/2]
		if o.activity[parent] >= activity {
			break
		}
		o.heap[index], o.position[parent] = parent, index
		index = (index - 1) / 2
	}
	o.heap[index], o.position[v] = v, index
}

func (o *order) pop() int32 {
	top, last := o.heap[0], o.heap[len(o.heap)-1]
	o.heap = o.heap[:len(o.heap)-1]
	o.position[top] = -1
	if top == last {
		return top
	}
	heap, activity, index := o.heap, o.activity, 0
	for child := 1; child < len(heap); child = 2*index + 1 {
		if child+1 < len(heap) && activity[heap[child+1]] > activity[heap[child]] {
			child++
		}
		if activity[heap[child]] <= activity[last] {
			break
		}
		heap[index], o.position[heap[child]] = heap[child], int32(index)
		index = child
	}
	heap[index], o.position[last] = last, int32(index)
	return top
}
