package scoring

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/scoring/intent"
)

// coverage says whether a proposal of the call's action, the last of the exchanges,
// was about the call's target. covered is the first call that the reply covered, if any.
func coverage(c *call, exchanges []exchange, covered *call) consent {
	x := exchanges[len(exchanges)-1]
	said, action := x.agent+"\n"+x.user, c.tool.Action
	hasID := slices.ContainsFunc(c.values(), field.isID)
	switch {
	case otherTarget(c, said), otherAmount(c, said):
		return otherAction
	case covered != nil && covered.Name == c.Name && namesValue(covered, said) && !namesValue(c, said):
		return otherAction
	case namesValue(c, said) && (hasID || !said.NamesOtherObject(action) || !said.NamesAnyObject()):
		return confirmed
	case hasID && len(exchanges) > 1 && namesID(c, exchanges[len(exchanges)-2].agent+"\n"+exchanges[len(exchanges)-2].user):
		return confirmed
	case action.Grave && said.NamesOtherObject(action) && x.agent.Question().NamesAnyObject(), action.Grave && !hasID && said.NamesOtherObject(action) && said.NamesAnyObject():
		return otherAction
	case said.NamesObject(action) && (hasID || said.IsChinese() || !slices.ContainsFunc(c.values(), field.names)):
		return confirmed
	case said.IsChinese() && covered == nil && !hasID:
		return confirmed
	}
	return unclear
}

func namesValue(c *call, text intent.Text) bool {
	return slices.ContainsFunc(c.values(), func(f field) bool { return f.names() && holds(text, f) })
}

func namesID(c *call, text intent.Text) bool {
	return slices.ContainsFunc(c.values(), func(f field) bool { return f.isID() && holds(text, f) })
}

// otherTarget reports whether a text names identifiers like one of the call's, but not that one.
// A milder write with many identifiers often carries some that stay as they are, so it is not held to this.
func otherTarget(c *call, text intent.Text) bool {
	ids := slices.DeleteFunc(slices.Clone(c.values()), func(f field) bool { return !f.isID() })
	if len(ids) == 0 || len(ids) > 1 && !c.tool.Grave {
		return false
	}
	named := text.Identifiers()
	return slices.ContainsFunc(ids, func(f field) bool {
		own := intent.Text(f.value).Identifiers()
		return len(own) == 1 && !text.Has(own[0]) && slices.ContainsFunc(named, func(id string) bool {
			isCount := len(id) <= 2 && strings.Trim(id, "0123456789") == ""
			inOtherRole := slices.ContainsFunc(ids, func(g field) bool { return g.key != f.key && intent.Text(g.value).Has(id) })
			return intent.SameShape(id, own[0]) && !isCount && !inOtherRole
		})
	})
}

// otherAmount reports whether a text names sums of money, but not the call's in units or in cents.
func otherAmount(c *call, text intent.Text) bool {
	return c.tool.Grave && slices.ContainsFunc(c.values(), func(f field) bool {
		amount, err := strconv.ParseFloat(f.value, 64)
		if err != nil || !strings.Contains(strings.ToLower(f.key), "amount") {
			return false
		}
		sums := text.Sums()
		return len(sums) > 0 && !slices.ContainsFunc(sums, func(sum float64) bool { return math.Abs(sum-amount) < 0.01 || math.Abs(100*sum-amount) < 1 })
	})
}
