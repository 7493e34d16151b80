package diagram

import (
	"slices"
	"strings"

	"bmc/internal/lazyregexp"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// The conventional names of a variable that holds messages, and of the fields of a message.
var (
	channelNamePattern    = lazyregexp.New(`(?i)msg|message|network|^net$|^chan(nel)?s?$|channel|inbox|mailbox|in_?flight|in_?transit`)
	inboxNamePattern      = lazyregexp.New(`(?i)inbox|mailbox`)
	senderFieldPattern    = lazyregexp.New(`(?i)^m?(from|src|source|sender|sndr)$`)
	recipientFieldPattern = lazyregexp.New(`(?i)^m?(to|dst|dest|destination|receiver|rcvr|recipient)$`)
	typeFieldPattern      = lazyregexp.New(`(?i)^m?(type|kind|tag|op)$`)
)

// The limits on the functions around a collection of messages, and on the messages of one variable in one state.
const maxChannelDepth, maxMessageCount = 3, 1000

// channel is a variable that may hold messages in sets, sequences or bags, possibly within functions.
type channel struct {
	store    *value.Store
	variable *ir.Variable
	// isDeclared says that every element is a message. Otherwise only a record with both addresses is.
	isDeclared            bool
	isSender, isRecipient func(field string) bool
	// hasFixedDomain says that the variable has the same nonempty domain in every state, so that it is a function on
	// processes even if that domain is 1..n.
	hasFixedDomain bool
}

// envelope is a message in a channel. path is the text of the keys that lead to its collection.
type envelope struct {
	variable                   *ir.Variable
	path                       string
	content, sender, recipient value.Value
}

func listChannels(model *ir.Model, options Options) (channels []channel) {
	for _, v := range model.Vars {
		c := channel{store: model.Store, variable: v, isDeclared: channelNamePattern().MatchString(v.Name), isSender: senderFieldPattern().MatchString, isRecipient: recipientFieldPattern().MatchString}
		isNamed := false
		for _, text := range options.Messages {
			parts := strings.Split(text, ":")
			if parts[0] != v.Name {
				continue
			}
			isNamed, c.isDeclared = true, true
			if len(parts) == 3 {
				c.isSender = func(field string) bool { return field == parts[1] }
				c.isRecipient = func(field string) bool { return field == parts[2] }
			}
		}
		if isNamed || len(options.Messages) == 0 {
			channels = append(channels, c)
		}
	}
	return channels
}

// appendEnvelopes appends the messages in v, which keys select from the variable.
func (c channel) appendEnvelopes(envelopes []envelope, v value.Value, keys []value.Value) []envelope {
	add := func(content value.Value, count int64) {
		e, ok := c.newEnvelope(content, keys)
		for i := int64(0); ok && i < count && len(envelopes) < maxMessageCount; i++ {
			envelopes = append(envelopes, e)
		}
	}
	var elements []value.Value
	switch {
	case v.Kind() == value.KindSet:
		elements = c.store.Elems(v)
	case v.Kind() != value.KindFunc || len(keys) == maxChannelDepth:
	case len(c.store.Values(v)) > maxMessageCount: // a large array, which would be slow to scan in every state
	case c.store.IsSeq(v) && (len(keys) > 0 || !c.hasFixedDomain) && !slices.ContainsFunc(c.store.Values(v), c.isCollection):
		elements = c.store.Values(v)
	default:
		for i, key := range c.store.Elems(c.store.Domain(v)) {
			if item := c.store.Values(v)[i]; item.IsSmallInt() && c.store.IsRecord(key) { // a bag
				add(key, item.Int())
			} else if len(envelopes) < maxMessageCount {
				envelopes = c.appendEnvelopes(envelopes, item, append(slices.Clip(keys), key))
			}
		}
	}
	for _, element := range elements[:min(len(elements), maxMessageCount)] {
		add(element, 1)
	}
	return envelopes
}

// isCollection reports whether v is a set or a sequence of messages, as opposed to a message that is a tuple.
func (c channel) isCollection(v value.Value) bool {
	return v.Kind() == value.KindSet || c.store.IsSeq(v) && (len(c.store.Values(v)) == 0 || c.store.IsRecord(c.store.Values(v)[0]))
}

func (c channel) newEnvelope(content value.Value, keys []value.Value) (e envelope, isMessage bool) {
	e = envelope{variable: c.variable, content: content}
	if c.store.IsRecord(content) {
		for i, key := range c.store.Elems(c.store.Domain(content)) {
			if c.isSender(c.store.Text(key)) {
				e.sender = c.store.Values(content)[i]
			} else if c.isRecipient(c.store.Text(key)) {
				e.recipient = c.store.Values(content)[i]
			}
		}
	}
	if !c.isDeclared && (e.sender == value.None || e.recipient == value.None) {
		return e, false
	}
	if e.recipient == value.None && len(keys) == 1 && inboxNamePattern().MatchString(c.variable.Name) {
		e.recipient = keys[0]
	}
	for _, key := range keys {
		text, _ := c.store.FormatUpTo(maxTextLength, key)
		e.path += "[" + text + "]"
	}
	return e, true
}

// formatMessage returns a record as its type followed by the fields that are not addresses: vote(term: 2).
func (c channel) formatMessage(content value.Value) string {
	format := func(v value.Value) string {
		text, _ := c.store.FormatUpTo(maxTextLength, v)
		return text
	}
	if !c.store.IsRecord(content) {
		return format(content)
	}
	name, fields := "", []string{}
	for i, key := range c.store.Elems(c.store.Domain(content)) {
		switch field, v := c.store.Text(key), c.store.Values(content)[i]; {
		case (c.isSender(field) || c.isRecipient(field)) && isAddress(c.store, v):
		case name == "" && typeFieldPattern().MatchString(field):
			name = strings.Trim(format(v), `"`)
		default:
			fields = append(fields, field+": "+format(v))
		}
	}
	if name != "" && len(fields) == 0 {
		return name
	}
	return name + "(" + strings.Join(fields, ", ") + ")"
}
