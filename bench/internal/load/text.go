package load

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
)

// vocabulary starts with real words, among them some that make a redactor or a
// scorer look twice, and goes on with a long tail of rare ones.
var vocabulary = sync.OnceValue(func() []string {
	words := strings.Fields(`the to and of a in is for that you it with on this be are as I can your not or if have from will
		order customer please account request number update change service file before after check payment need address
		should which when there status delivery refund return item would about policy confirm details support first
		time new only must been each other available amount price total date team issue report value system message
		test build release version server config cache query table index user session key token access secret limit
		error failed missing retry timeout unable sorry warning expected found invalid pending cancelled shipped
		warehouse invoice discount subscription schedule customer's don't "quoted" e-mail café naïve 订单 客户 — 50% $19.99`)
	random := rand.New(rand.NewPCG(1, 1))
	syllables := strings.Fields("re con ter al ing pro ment ex ver tion de com per ad mi na sul or ty ble fac lo gen ist")
	for range 8000 {
		var word strings.Builder
		for range 2 + random.IntN(3) {
			word.WriteString(syllables[random.IntN(len(syllables))])
		}
		words = append(words, word.String())
	}
	return words
})

// writer makes up content. The same seed gives the same text.
type writer struct {
	*rand.Rand
	zipf *rand.Zipf
}

func newWriter(seed uint64) writer {
	random := rand.New(rand.NewPCG(seed, 0))
	return writer{random, rand.NewZipf(random, 1.2, 4, uint64(len(vocabulary())-1))}
}

func (w writer) word() string { return vocabulary()[w.zipf.Uint64()] }

func (w writer) id(prefix string) string {
	return fmt.Sprintf("%s%016x%08x", prefix, w.Uint64(), w.Uint32())
}

// fill joins pieces until they reach the size.
func fill(size int, separator string, piece func() string) string {
	var text strings.Builder
	for text.WriteString(piece()); text.Len() < size; text.WriteString(piece()) {
		text.WriteString(separator)
	}
	return text.String()
}

func (w writer) prose(size int) string {
	return fill(size, " ", func() string {
		return fill(min(size, 30+w.IntN(90)), " ", w.word) + [...]string{".", ".", ",", "?", ".\n\n"}[w.IntN(5)]
	})
}

func (w writer) records(size int) string {
	return `{"orders":[` + fill(size, ",", func() string {
		return fmt.Sprintf(`{"id":"W%07d","status":%q,"total":%.2f,"created":"2026-%02d-%02dT09:%02d:00Z","email":"user%d@shop.example","note":%s}`,
			w.IntN(1e7), [...]string{"open", "shipped", "delivered"}[w.IntN(3)], 500*w.Float64(),
			1+w.IntN(12), 1+w.IntN(28), w.IntN(60), w.IntN(1e4), encode(w.prose(40)))
	}) + "]}"
}

func (w writer) source(size int) string {
	line := 0
	return fill(size, "\n", func() string {
		line++
		return fmt.Sprintf("%4d\t"+[...]string{
			`def %s_%s(self, %s):`, `    %s = self.%s.get("%s", None)`, `    # %s %s %s`,
			`    if %s not in %s: raise ValueError(f"{%s}")`, `    return fetch("https://api.shop.example/%s/%s?q=%s")`,
		}[w.IntN(5)], line, w.word(), w.word(), w.word())
	})
}

// object is a JSON object.
type object = map[string]any

func encode(value any) json.RawMessage {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only maps, strings and numbers come here
	}
	return json.RawMessage(strings.TrimSuffix(text.String(), "\n"))
}

// tool is one of the made-up agent's tools.
type tool struct {
	name, description, argument string
	result                      func(writer, int) string
}

var tools = []tool{
	{"search_orders", "Find a customer's orders by any word in them.", "query", writer.records},
	{"read_file", "Read a file of the repository, with line numbers.", "path", writer.source},
	{"fetch_article", "Fetch an article of the help centre as plain text.", "title", writer.prose},
}

func (t tool) schema() object {
	return object{"type": "object", "properties": object{t.argument: object{"type": "string"}}, "required": []string{t.argument}}
}

// use is a call of a tool, one in twenty of which fails.
func (w writer) use(resultBytes int) (name string, arguments json.RawMessage, result string, failed bool) {
	t := tools[w.IntN(len(tools))]
	arguments = encode(object{t.argument: fmt.Sprintf("%s %s %d", w.word(), w.word(), w.IntN(1e6))})
	if w.IntN(20) == 0 {
		return t.name, arguments, "Error: the service is unavailable (503), try again", true
	}
	return t.name, arguments, t.result(w, resultBytes/2+w.IntN(resultBytes)), false
}
