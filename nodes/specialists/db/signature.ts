/** The `Query` type as the model planner learns it. It is in every prompt, so each word must earn its place. */
export const QUERY_SIGNATURE = `{table, select?:Field[], measures?:Measure[], filters?:Filter[], groupBy?:{column,part?}[], having?:{measure:Measure,op,value:number|"overall"|"average"}[], orderBy?:{measure?:Measure,column?,direction:"asc"|"desc"}[], limit?, limitPer?:{column,part?}[], overGroups?:"count"|"sum"|"mean"|"median"|"min"|"max"}
No measures or groupBy: lists rows. groupBy alone: distinct values. overGroups reduces the groups to one row. Joins are automatic and count nothing twice.
Field: "column", "table.column", or "key_column>table.column" to choose a key. Operand: Field|{left:Field,op:"+"|"-"|"*"|"/",right:Field}; date-date is days.
part: year|quarter|month|week|day|hour|weekday|day_type|hour_of_day|day_of_month|month_of_year|quarter_of_year
Filter (all must hold; text ignores case):
{column:Operand,part?,op:"="|"!="|">"|">="|"<"|"<="|"in"|"not_in"|"between"|"contains"|"starts_with"|"ends_with"|"missing"|"present",value?,unit?}; instead of value, other:Field or query:Query (its first column)
|{column,period:{from?,to?}} YYYY-MM-DD, both included|{column,hours:{from,to}} HH:MM
|{related:table,where?:Filter[],count?:{op,value}}|{any:Filter[]}|{all:Filter[]}|{not:Filter}
Measure (each takes as?:column name):
{fn:"count"|"distinct"|"sum"|"mean"|"median"|"min"|"max"|"stddev"|"percentile"|"correlation",column?:Operand,table?:whose rows to count,where?:Filter[],unit?:convert to,percentile?:0-100,with?:Field}
|{fn:"ratio"|"percent"|"difference"|"change"|"add",left:Measure,right:Measure} percent=100*left/right; change=% from right to left
|{fn:"share",of:Measure} % of all groups|{fn:"named",name,where?}
Example: {"table":"t","measures":[{"fn":"sum","column":"x","as":"total"}],"filters":[{"column":"day","period":{"from":"2024-01-01","to":"2024-03-31"}}],"groupBy":[{"column":"u.name"}],"limit":3} is the top 3.`;
