package spec

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/zclconf/go-cty/cty"

	"github.com/dcbn/dcbn/internal/option"
)

// decodeOptions reads the attributes that some fields declare, and returns those
// that the body has. A single value serves for a list.
func decodeOptions(body hcl.Body, context *hcl.EvalContext, fields []option.Field) (hcl.Attributes, hcl.Diagnostics) {
	var schema hcl.BodySchema
	for _, field := range fields {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: field.Name})
	}
	content, diagnostics := body.Content(&schema)
	for _, field := range fields {
		attribute := content.Attributes[field.Name]
		if attribute == nil {
			continue
		}
		expression := attribute.Expr
		if _, list := field.Value.(*[]string); list {
			if value, _ := expression.Value(context); value.Type().IsPrimitiveType() {
				expression = hcl.StaticExpr(cty.TupleVal([]cty.Value{value}), expression.Range())
			}
		}
		diagnostics = append(diagnostics, gohcl.DecodeExpression(expression, context, field.Value)...)
	}
	return content.Attributes, diagnostics
}
