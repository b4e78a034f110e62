package first

// walls keep a long simulation near the data. A level adds up its errors, and any
// small bias of the marginal with them, so it would go anywhere in time. Rows that
// really came are never held back: they move the walls.
type walls struct {
	// low and high bound the training rows' levels.
	low, high float64
	// below and above are how far a simulation may go beyond the levels seen.
	below, above float64
}

// height is the level together with the means of the tables.
func (h *header) height() float64 { return h[level] + h[tabled] }

// witness moves the walls out to a level that was observed.
func (h *header) witness() {
	h[ahead] = 0
	if x := h.height(); x > h[highest] {
		h[highest] = x
	} else if x < h[lowest] {
		h[lowest] = x
	}
}

// confine holds a simulated level within the walls, which follow the drift. That fades
// after the training rows, to a half after as many rows again.
func (s *series) confine(h *header, afterTraining bool, rows float64) {
	if drift := s.drift; drift != 0 {
		if afterTraining {
			h[ahead]++
			drift /= 1 + h[ahead]*h[ahead]/(rows*rows)
		}
		h[level] += drift - s.drift
		h[lowest] += drift
		h[highest] += drift
	}
	if h[excess] > 0 { // the level is still being learned
		return
	}
	if x := h.height(); x > h[highest]+s.walls.above {
		h[level] -= x - h[highest] - s.walls.above
	} else if x < h[lowest]-s.walls.below {
		h[level] -= x - h[lowest] + s.walls.below
	}
}
