"use strict";exports.rulePage=function({id:e,title:t,level:n,description:r,advice:i}){return`${[`### ${e}`,`${t.replace(/\.$/,``)}. Level: ${n}.`,r,i&&`What to do: ${i}`].filter(Boolean).join(`

`)}
`};