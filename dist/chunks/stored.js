"use strict";const e=require("./rolldown-runtime.js"),t=require("./matrix.js");let n=require("node:path");n=e.a(n,1);async function r(e,n,r){let i=t.gt(),a,o=setInterval(()=>{let e=t.Nn(t.gt()-i,`render`),n=t.It(a?.source??``).replaceAll(`
`,` `);r(a?`Checked ${a.done} of ${a.total} in ${e}: ${n}`:`Checking: ${e} so far`)},n);try{return await e(e=>a=e)}finally{clearInterval(o)}}const i=`<!-- arch-lint matrix start -->`,a=`<!-- arch-lint matrix end -->`,o=/^[ \t]*<!--\s*arch-lint matrix (start|end)\s*-->[ \t]*(?=\r?$)/gm,s=e=>e.split(/^(?=```)/m).map(e=>e.startsWith("```yaml")?e.replaceAll(`\r`,``):e.replace(/-{3,}|\s+/g,``)).join(``);function c(e,t){let n=e=>`<!-- marker at ${e} -->`,r=e.replace(o,(e,t,r)=>e+n(r)),i=``;return t.walkTokens(t.lexer(r),e=>{e.type===`code`&&e.codeBlockStyle!==`indented`&&(i+=e.raw)}),[...e.matchAll(o)].filter(({index:e})=>!i.includes(n(e)))}async function l(e,r){let{marked:o}=await Promise.resolve().then(()=>require("./marked.esm.js")),l=n.default.resolve(r,e),u=t.Cn(r,l),d=t.On(r,r);t.Tn(d,l)&&t.hn(l,d,u);let{text:f,encode:p}=t.bn(t.vn(l)?t.gn(l,u,t.kn):Buffer.of()),m=c(f,o),h=({index:e})=>f.slice(0,e).split(`
`).length,g=m.find(([,e],t)=>e!==[`start`,`end`][t]||m.length===1);if(g)throw new t.Rn(`This marker is out of place. Keep one line ${i} and, below it, one line ${a}.`,{file:u,line:h(g)});let[_,v]=m,y=e=>f.includes(`\r
`)?e.replaceAll(`
`,`\r
`):e,b=f===``?``:y(f.endsWith(`
`)?`
`:`

`),[x,S,C]=_&&v?[f.slice(0,_.index+_[0].length),f.slice(_.index+_[0].length,v.index),f.slice(v.index)]:[f+b+i,``,y(`${a}
`)];return{file:l,name:u,line:_&&h(_),holds:e=>s(S)===s(e),with(e){let n=x+y(`

${e}
`)+C;if(c(n,o).length!==2)throw new t.Rn(`A code fence is never closed, so the table would be part of it. Close it.`,{file:u});let r=p(n);if(t.bn(r).text===n)return r;throw new t.Rn(`This file is not UTF-8, so it cannot hold the table. Save it as UTF-8.`,{file:u})}}}function u({name:e,line:n}){return`${e} ${n===void 0?`holds no matrix`:`holds a stale matrix`}. Run \`arch-lint matrix --write ${t.In(e)}\` with the same options, and commit the file.`}Object.defineProperty(exports,"n",{enumerable:!0,get:function(){return u}}),Object.defineProperty(exports,"r",{enumerable:!0,get:function(){return r}}),Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return l}});