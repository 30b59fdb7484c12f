"use strict";const e=require("./rolldown-runtime.js"),t=require("./rules.js"),n=require("./excerpt.js"),r=require("./fold.js"),i=require("./markdown-tables.js"),a=require("./verdicts.js");var o=/* @__PURE__ */ e.r({formatMarkdown:()=>b});const s=e=>e.reduce((e,t)=>e+Buffer.byteLength(t)+2,0);function c(e,t){let n=0,r=e.findIndex(e=>(n+=s([e]))>t);return r===-1?e:e.slice(0,r)}const l=e=>e>0?`

_${e} more left out for size; the JSON report has all._`:``;function u(e,t,n=`
`){let r=c(t,e);return r.join(n)+l(t.length-r.length)}const d=(e,{head:t,rows:n})=>n.length>0?u(e,[t,...n]):``,f=e=>`- ${i.f(e)}`,p=(e,t)=>u(e,t.map(f)),m=(e,t)=>t&&`### ${e}

${t}`,h=(e,t)=>t&&i.u(e,t);function g(e){let{exitCode:n,errors:r,warnings:a}=e.summary;return t.j(e)?`➖`:n===0?r+a>0?i.s.warning:t.L(e)?`❔`:`✅`:n===2?i.t:i.s.error}function _(e,t){if(e.changes?.length===0)return`No verdict differs from the base.`;let n=a.i(e).map(({text:e,tone:t})=>`${i.n[t]} ${e}`);return p(t,n)}function v(e){return i.l(`text`,t.F(e.trim(),2e3).split(`
`))}function y({findings:e},t,n){let a=r.t(e),o=a.map(e=>i.d(e,n));if(s(o)<=t)return o.join(`

`);let l=c(o,t/4),d=a.slice(l.length).map(e=>i.c(e,n));return[...l,u(t-s(l),d)].join(`

`)}function b(e,r={}){let{title:o=`arch-lint`,maxBytes:c=1/0,link:l,answer:b}=r,x=c-4096,S=a.o(e),C=i.i(e,S),w=e.failures.map(e=>v(t.N(e))),T=e.ignored.map(({rule:e,message:n,reason:r})=>`${e}: ${t.k(n)} Reason: ${r}`),E=[`## ${b?.icon??g(e)} ${i.f(o)}: ${b?.text??t.O(e)}`,d(x*.1,C.top),m(`What this changes`,_(e,x*.1)),m(`Not checked`,u(x*.1,[...w,...t.z(e).map(f)],`

`))],D=[m(`Notes`,p(x*.05,e.notes.map(t.N))),`---`,h(`Results by source`,C.all?d(x*.1,C.all):``),h(`Verdicts by workload`,d(x*.1,i.o(e,S))),h(`Which value places which workload`,d(x*.1,i.a(e))),h(t.$(T.length,`ignored finding`),p(x*.05,T)),t.I(e)],O={linesOf:n.n(e.cwd),link:l},k=m(`Findings`,y(e,x-s([...E,...D]),O));return`${[...E,k,...D].filter(Boolean).join(`

`)}
`}function x(e,t=`arch-lint`){return`## ${i.t} ${i.f(t)} stopped

${v(e)}
`}Object.defineProperty(exports,"n",{enumerable:!0,get:function(){return x}}),Object.defineProperty(exports,"r",{enumerable:!0,get:function(){return o}}),Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return b}});